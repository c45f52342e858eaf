# A string has a format that no server supports.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: skus.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Sku, plural: skus}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              {type: string, format: stock-number}

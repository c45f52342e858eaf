# A default is not the short name that its format requires.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: aliass.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Alias, plural: aliass}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              {type: string, format: k8s-short-name, default: Not_A_Label}

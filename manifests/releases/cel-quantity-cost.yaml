# A long string is parsed as a quantity in a loop.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: samples.matrix.example.com
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Sample, plural: samples}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                sizes: {type: array, maxItems: 300, items: {type: string, maxLength: 100000}}
              x-kubernetes-validations:
                - rule: "self.sizes.all(it, isQuantity(it))"

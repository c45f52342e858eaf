# A rule iterates over the result of a comprehension.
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
                numbers: {type: array, maxItems: 8, items: {type: integer}}
              x-kubernetes-validations:
                - rule: "self.numbers.map(n, n * 2).all(n, n > 0)"

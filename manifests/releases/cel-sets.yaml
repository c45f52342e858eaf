# A rule calls the sets library.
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
                - rule: "sets.contains([1, 2, 3], self.numbers)"
                - rule: "sets.intersects(self.numbers, [2])"
                - rule: "!sets.equivalent(self.numbers, [4, 1])"
---
apiVersion: matrix.example.com/v1
kind: Sample
metadata:
  name: first
spec: {numbers: [1, 2]}
---
apiVersion: matrix.example.com/v1
kind: Sample
metadata:
  name: second
spec: {numbers: [1, 4]}

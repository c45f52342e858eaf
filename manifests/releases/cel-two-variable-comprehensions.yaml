# Rules iterate over indices and values together.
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
                - rule: "self.numbers.all(i, n, n >= i)"
                - rule: "self.numbers.existsOne(i, n, n == 0)"
                - rule: "self.numbers.transformList(i, n, i * n).sum() < 5"
                - rule: "size(self.numbers.transformMapEntry(i, n, {n: i})) > 0"
---
apiVersion: matrix.example.com/v1
kind: Sample
metadata:
  name: first
spec: {numbers: [0, 1]}
---
apiVersion: matrix.example.com/v1
kind: Sample
metadata:
  name: second
spec: {numbers: [9, 9, 1]}

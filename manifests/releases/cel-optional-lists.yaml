# Rules take the first and last items, and unwrap a list of optionals.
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
                - rule: "self.numbers.first().orValue(0) <= self.numbers.last().orValue(0)"
                - rule: "size(optional.unwrap([self.numbers[?1]])) == size([self.numbers[?6]].unwrapOpt())"
---
apiVersion: matrix.example.com/v1
kind: Sample
metadata:
  name: first
spec: {numbers: []}
---
apiVersion: matrix.example.com/v1
kind: Sample
metadata:
  name: second
spec: {numbers: [2, 1]}

# Sets and keyed lists compare and concatenate by their keys.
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
                tags: {type: array, maxItems: 4, items: {type: string, maxLength: 5}, x-kubernetes-list-type: set}
                ratios: {type: array, maxItems: 4, items: {type: number}, x-kubernetes-list-type: set}
                byName:
                  type: array
                  maxItems: 4
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [name]
                  items:
                    type: object
                    required: [name]
                    properties: {name: {type: string, maxLength: 9}}
                byNamespace:
                  type: array
                  maxItems: 4
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [namespace]
                  items:
                    type: object
                    required: [namespace]
                    properties: {namespace: {type: string, maxLength: 9}}
                numbers: {type: array, maxItems: 8, items: {type: integer}}
              x-kubernetes-validations:
                - rule: "[self.numbers[3]].size() == 0"
                - rule: "[self.numbers.filter(n, false).min()].size() == 0"
                - rule: "[self.numbers.map(n, 6 / (n - 1))].size() == 0"
                - rule: "0 < 0"
                  messageExpression: "string(self.tags == ['y', 'x'])"
                - rule: "1 < 0"
                  messageExpression: "string(['y', 'x'] == self.tags)"
                - rule: "2 < 0"
                  messageExpression: "string(size(self.tags + ['x', 'z']))"
                - rule: "3 < 0"
                  messageExpression: "string(self.ratios == self.ratios)"
                - rule: "4 < 0"
                  messageExpression: "string(self.byName == [self.byName[1], self.byName[0]])"
                - rule: "5 < 0"
                  messageExpression: "string(size(self.byName + self.byName))"
                - rule: "6 < 0"
                  messageExpression: "string(self.byNamespace == self.byNamespace)"
                - rule: "7 < 0"
                  messageExpression: "string(self.numbers.sum() + self.numbers.max() + self.numbers.indexOf(2))"
                - rule: "8 < 0"
                  messageExpression: "string(self.numbers.isSorted())"
                - rule: "9 < 0"
                  messageExpression: "string(self.numbers.exists(n, 6 / (n - 1) == 6))"
---
apiVersion: matrix.example.com/v1
kind: Sample
metadata:
  name: sample
spec:
  tags: [x, "y"]
  ratios: [1, 2.5]
  byName: [{name: a}, {name: b}]
  byNamespace: [{namespace: a}, {namespace: b}]
  numbers: [3, 1, 2]

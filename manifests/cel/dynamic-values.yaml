# An int-or-string is passed to operators and functions of the other type.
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
                number: {x-kubernetes-int-or-string: true}
                word: {x-kubernetes-int-or-string: true}
              x-kubernetes-validations:
                - rule: "[self.number + 'a'].size() == 0"
                - rule: "[self.word > 1].size() == 0"
                - rule: "[self.number.size()].size() == 0"
                - rule: "[self.number.trim()].size() == 0"
                - rule: "[self.number.indexOf('a')].size() == 0"
                - rule: "[self.number.matches('a')].size() == 0"
                - rule: "[self.number ? 1 : 2].size() == 0"
                - rule: "[self.number.field].size() == 0"
                - rule: "[self.number.all(x, true)].size() == 0"
                - rule: "[1 in self.number].size() == 0"
                - rule: "self.word > 1 || true"
                - rule: "self.word == 1 || type(self.word) != string"
---
apiVersion: matrix.example.com/v1
kind: Sample
metadata:
  name: sample
spec: {number: 5, word: 50%}

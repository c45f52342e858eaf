# Arithmetic at its limits, and conversions.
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
                big: {type: integer}
                zero: {type: integer}
                whole: {type: number}
                text: {type: string, maxLength: 20}
              x-kubernetes-validations:
                - rule: "[self.big + 1].size() == 0"
                - rule: "[-self.big - 2].size() == 0"
                - rule: "[self.big * 2].size() == 0"
                - rule: "[1 / self.zero].size() == 0"
                - rule: "[1 % self.zero].size() == 0"
                - rule: "[uint(self.zero) - 1u].size() == 0"
                - rule: "[uint(-self.big)].size() == 0"
                - rule: "[int(1e19 + self.whole)].size() == 0"
                - rule: "[int(self.text)].size() == 0"
                - rule: "[bool(self.text)].size() == 0"
                - rule: "[0.0 / 0.0 < self.whole].size() == 0"
                - rule: "0 < 0"
                  messageExpression: "string(self.whole / 2.0)"
                - rule: "1 < 0"
                  messageExpression: "string(self.whole * 1e21)"
                - rule: "2 < 0"
                  messageExpression: "string(-7 / (self.zero + 2))"
                - rule: "3 < 0"
                  messageExpression: "string(-7 % (self.zero + 2))"
                - rule: "4 < 0"
                  messageExpression: "string(self.big < 1e19)"
                - rule: "5 < 0"
                  messageExpression: "string(dyn(self.whole) == 3)"
                - rule: "6 < 0"
                  messageExpression: "string(dyn(self.whole) in [3])"
                - rule: "7 < 0"
                  messageExpression: "string({3u: 'found'}[dyn(self.whole)])"
---
apiVersion: matrix.example.com/v1
kind: Sample
metadata:
  name: sample
spec: {big: 9223372036854775807, zero: 0, whole: 3, text: "1.5"}

# Optional fields and indices; the result of optMap has no schema.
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
                absent: {type: string, maxLength: 9}
                size: {type: string, maxLength: 9}
                inner: {type: object, properties: {wait: {type: string, format: duration}}}
                numbers: {type: array, maxItems: 8, items: {type: integer}}
              x-kubernetes-validations:
                - rule: "[self.absent].size() == 0"
                - rule: "[self.?absent.value()].size() == 0"
                - rule: "[self.?size.optMap(it, quantity('1Gi')).value()].size() == 0"
                - rule: "self.?inner.optMap(it, it).value().wait < duration('1h')"
                - rule: "0 < 0"
                  messageExpression: "string(self.?absent.orValue('none'))"
                - rule: "1 < 0"
                  messageExpression: "string(self.numbers[?7].or(self.numbers[?0]).value())"
                - rule: "2 < 0"
                  messageExpression: "string(size([?self.?absent, ?self.?size]))"
                - rule: "3 < 0"
                  messageExpression: "string(has(self.?inner.wait))"
                - rule: "4 < 0"
                  messageExpression: "string(optional.ofNonZeroValue(0).hasValue())"
                - rule: "5 < 0"
                  messageExpression: "string(self.?inner.optMap(it, it.wait).value())"
---
apiVersion: matrix.example.com/v1
kind: Sample
metadata:
  name: sample
spec: {size: 1Gi, inner: {wait: 1m}, numbers: [4]}

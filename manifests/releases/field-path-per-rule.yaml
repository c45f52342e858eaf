# Two rules on one node fail, and the first has a fieldPath.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: spans.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Span, plural: spans}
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
              x-kubernetes-validations:
                - {rule: self.low >= 0, fieldPath: .low}
                - {rule: self.high < 10, fieldPath: .high}
              properties:
                low: {type: integer}
                high: {type: integer}
---
apiVersion: matrix.example.com/v1
kind: Span
metadata: {name: a}
spec: {low: -1, high: 11}

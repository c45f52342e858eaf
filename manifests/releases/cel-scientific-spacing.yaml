# A message prints a number with %e.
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
                ratio: {type: number}
              x-kubernetes-validations:
                - rule: "self.ratio < 1.0"
                  messageExpression: "'%e'.format([self.ratio])"
---
apiVersion: matrix.example.com/v1
kind: Sample
metadata:
  name: first
spec: {ratio: 1052.5}

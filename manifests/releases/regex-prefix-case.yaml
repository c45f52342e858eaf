# Two alternatives start with the same letter, and only the second ignores its case.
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
                value: {type: string, pattern: '^(M|[Mm]i)$'}
---
apiVersion: matrix.example.com/v1
kind: Sample
metadata:
  name: lower
spec: {value: mi}
---
apiVersion: matrix.example.com/v1
kind: Sample
metadata:
  name: upper
spec: {value: M}

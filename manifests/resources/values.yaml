# Bounds, enums, formats and junctors, with the quirks of numbers.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: dials.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Dial, plural: dials}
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
              oneOf: [{required: [count]}, {required: [mode]}]
              properties:
                count: {type: integer, minimum: 0.5, maximum: 10}
                step: {type: number, multipleOf: 0.1}
                mode: {type: string, enum: [fast, slow]}
                since: {type: string, format: date-time}
                port: {x-kubernetes-int-or-string: true}
---
apiVersion: matrix.example.com/v1
kind: Dial
metadata: {name: truncated}
spec: {count: 0, step: 0.3}
---
apiVersion: matrix.example.com/v1
kind: Dial
metadata: {name: high}
spec: {count: 11, step: 0.25}
---
apiVersion: matrix.example.com/v1
kind: Dial
metadata: {name: fraction}
spec: {count: 1.5}
---
apiVersion: matrix.example.com/v1
kind: Dial
metadata: {name: both}
spec: {count: 1, mode: medium}
---
apiVersion: matrix.example.com/v1
kind: Dial
metadata: {name: neither}
spec: {since: yesterday, port: true}

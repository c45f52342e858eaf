# A value and a bound exceed the range of int32.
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
                count: {type: integer, format: int32}
---
apiVersion: matrix.example.com/v1
kind: Sample
metadata:
  name: first
spec: {count: 3000000000}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: bounds.matrix.example.com
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Bound, plural: bounds}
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
                count: {type: integer, format: int32, maximum: 3000000000}
---
apiVersion: matrix.example.com/v1
kind: Bound
metadata:
  name: second
spec: {count: 1}

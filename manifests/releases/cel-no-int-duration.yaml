# duration is called with an integer, whose type is static in one CRD and dynamic in the other.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: statics.matrix.example.com
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Static, plural: statics}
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
                count: {type: integer}
              x-kubernetes-validations:
                - rule: "duration(self.count) > duration('1s')"
---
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
                count: {x-kubernetes-int-or-string: true}
              x-kubernetes-validations:
                - rule: "duration(self.count) > duration('1s')"
---
apiVersion: matrix.example.com/v1
kind: Sample
metadata:
  name: integer
spec: {count: 5}
---
apiVersion: matrix.example.com/v1
kind: Sample
metadata:
  name: string
spec: {count: 5s}

# Fields whose names are not identifiers.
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
                max-size: {type: integer}
                a.b: {type: integer}
                a/b: {type: integer}
                a__b: {type: integer}
                if: {type: integer}
              x-kubernetes-validations:
                - rule: "self.max__dash__size + self.a__dot__b + self.a__slash__b + self.a__underscores__b + self.__if__ != 15"
---
apiVersion: matrix.example.com/v1
kind: Sample
metadata:
  name: sample
spec: {max-size: 1, a.b: 2, a/b: 3, a__b: 4, if: 5}

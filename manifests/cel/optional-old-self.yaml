# An optional oldSelf is plain JSON: its formats are strings and its names are not escaped.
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
                wait: {type: string, format: duration}
                max-size: {type: integer}
              x-kubernetes-validations:
                - rule: "!oldSelf.hasValue() || oldSelf.value().wait <= self.wait"
                  optionalOldSelf: true
                - rule: "!oldSelf.hasValue() || oldSelf.value().max__dash__size <= self.max__dash__size"
                  optionalOldSelf: true
---
apiVersion: matrix.example.com/v1
kind: Sample
metadata:
  name: sample
spec: {wait: 1m, max-size: 1}
---
apiVersion: matrix.example.com/v1
kind: Sample
metadata:
  name: sample
spec: {wait: 2m, max-size: 2}

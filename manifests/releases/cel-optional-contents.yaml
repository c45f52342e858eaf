# An optional is read from a variable. It holds a quantity, and then an object with an escaped field.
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
                limits: {type: object, properties: {max-size: {type: integer}}}
              x-kubernetes-validations:
                - rule: "[optional.of(quantity('1'))].all(size, size.value().isInteger())"
                - rule: "[self.?limits].all(limits, limits.max__dash__size.orValue(0) == 1)"
---
apiVersion: matrix.example.com/v1
kind: Sample
metadata:
  name: first
spec: {limits: {max-size: 1}}

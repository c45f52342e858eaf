# Rules fail on a scalar and on an object.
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
                count:
                  type: integer
                  x-kubernetes-validations: [{rule: self > 1}]
              x-kubernetes-validations:
                - rule: "self.count > 2"
---
apiVersion: matrix.example.com/v1
kind: Sample
metadata:
  name: first
spec: {count: 1}

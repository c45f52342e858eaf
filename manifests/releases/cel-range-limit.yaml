# lists.range has a negative size, and a size over one million.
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
                count: {type: integer}
              x-kubernetes-validations:
                - rule: "size(lists.range(-1)) == 0"
                - rule: "size(lists.range(1000001)) > 0"
---
apiVersion: matrix.example.com/v1
kind: Sample
metadata:
  name: first
spec: {}

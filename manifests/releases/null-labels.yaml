# A null label is next to one that is invalid.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: badges.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Badge, plural: badges}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
---
apiVersion: matrix.example.com/v1
kind: Badge
metadata: {name: a, labels: {gone: null, bad: not valid}}

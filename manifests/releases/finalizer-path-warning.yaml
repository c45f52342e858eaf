# Finalizers with no path, one of which has a domain.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: holds.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Hold, plural: holds}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
---
apiVersion: matrix.example.com/v1
kind: Hold
metadata: {name: a, finalizers: [cleanup, cleanup.example.com, example.com/cleanup]}

# An update removes the version that was the storage version.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: epochs.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Epoch, plural: epochs}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: epochs.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Epoch, plural: epochs}
  versions:
    - name: v2
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object

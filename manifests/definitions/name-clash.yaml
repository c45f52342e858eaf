# A CRD whose short name is already in use is accepted, and its kind is never served.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: firsts.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: First, plural: firsts, shortNames: [one]}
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
metadata: {name: seconds.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Second, plural: seconds, shortNames: [one]}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
---
apiVersion: matrix.example.com/v1
kind: First
metadata: {name: a}
---
apiVersion: matrix.example.com/v1
kind: Second
metadata: {name: a}

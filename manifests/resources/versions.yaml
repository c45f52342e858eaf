# An unserved version, a deprecated one, and a field that the storage version does not declare.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: scrolls.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Scroll, plural: scrolls}
  versions:
    - name: v1alpha1
      served: false
      storage: false
      schema:
        openAPIV3Schema:
          type: object
    - name: v1beta1
      served: true
      storage: false
      deprecated: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                text: {type: string}
                ink: {type: string}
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
                text: {type: string}
---
apiVersion: matrix.example.com/v1alpha1
kind: Scroll
metadata: {name: a}
---
apiVersion: matrix.example.com/v1beta1
kind: Scroll
metadata: {name: b}
spec: {text: hello, ink: blue}

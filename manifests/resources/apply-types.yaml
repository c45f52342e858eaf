# Values that apply's type check rejects and a plain create accepts.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: crates.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Crate, plural: crates}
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
                label: {type: string}
                tags: {type: array, x-kubernetes-list-type: set, items: {type: string}}
                loose: {type: object}
---
apiVersion: matrix.example.com/v1
kind: Crate
metadata: {name: unknown}
spec: {colour: red}
---
apiVersion: matrix.example.com/v1
kind: Crate
metadata: {name: number}
spec: {label: 1}
---
apiVersion: matrix.example.com/v1
kind: Crate
metadata: {name: twice}
spec: {tags: [a, a]}
---
apiVersion: matrix.example.com/v1
kind: Crate
metadata: {name: empty}
spec: {label: null}
---
apiVersion: matrix.example.com/v1
kind: Crate
metadata: {name: loose}
spec: {loose: {a: 1}}

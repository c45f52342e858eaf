# An update keeps a value that the tightened schema and a new rule no longer allow.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: leases.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Lease, plural: leases}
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
                holder: {type: string}
                term: {type: integer}
                note: {type: string}
---
apiVersion: matrix.example.com/v1
kind: Lease
metadata: {name: a}
spec: {holder: somebody, term: 90}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: leases.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Lease, plural: leases}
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
                holder: {type: string, maxLength: 3}
                term: {type: integer, x-kubernetes-validations: [{rule: self < 60}]}
                note: {type: string}
---
apiVersion: matrix.example.com/v1
kind: Lease
metadata: {name: a}
spec: {holder: somebody, term: 90, note: renewed}
---
apiVersion: matrix.example.com/v1
kind: Lease
metadata: {name: a}
spec: {holder: anybody, term: 90}

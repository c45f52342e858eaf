# An update loses what is no longer sent, gets defaults again, and is validated by a transition rule.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: ledgers.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Ledger, plural: ledgers}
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
                owner: {type: string, x-kubernetes-validations: [{rule: self == oldSelf}]}
                currency: {type: string, default: EUR}
                lines:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [id]
                  items: {type: object, required: [id], properties: {id: {type: integer}, sum: {type: integer}}}
---
apiVersion: matrix.example.com/v1
kind: Ledger
metadata: {name: a}
spec: {owner: a, currency: GBP, lines: [{id: 1, sum: 1}, {id: 2, sum: 2}]}
---
apiVersion: matrix.example.com/v1
kind: Ledger
metadata: {name: a}
spec: {owner: a, lines: [{id: 2}]}
---
apiVersion: matrix.example.com/v1
kind: Ledger
metadata: {name: a}
spec: {owner: b}

# Pruning leaves null of an item that has only a defaulted key, and that cannot be converted.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: things.hunt.test}
spec:
  group: hunt.test
  names: {kind: Thing, plural: things}
  scope: Namespaced
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        properties:
          spec:
            items: {properties: {id: {default: 2, type: integer}}, type: object}
            type: array
            x-kubernetes-list-map-keys: [id]
            x-kubernetes-list-type: map
        x-kubernetes-preserve-unknown-fields: true
    served: true
    storage: true
  - name: v3
    schema:
      openAPIV3Schema:
        properties:
          spec:
            items: {properties: {id: {default: 2, type: integer}}, type: object}
            type: array
            x-kubernetes-list-map-keys: [id]
            x-kubernetes-list-type: map
        x-kubernetes-preserve-unknown-fields: true
    served: true
    storage: false
---
{apiVersion: hunt.test/v1, kind: Thing, metadata: {name: r7}, spec: [{}]}
---
{apiVersion: hunt.test/v3, kind: Thing, metadata: {name: r7}, spec: [{}]}

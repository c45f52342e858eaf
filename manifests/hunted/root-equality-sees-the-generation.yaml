# A list in another order is equal for CEL, but a new generation.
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
            items: {properties: {id: {type: integer}}, required: [id], type: object}
            type: array
            x-kubernetes-list-map-keys: [id]
            x-kubernetes-list-type: map
        type: object
        x-kubernetes-validations: [{rule: "self==oldSelf"}]
    served: true
    storage: true
---
{apiVersion: hunt.test/v1, kind: Thing, metadata: {name: r4}, spec: [{id: 0}, {id: 1}]}
---
{apiVersion: hunt.test/v1, kind: Thing, metadata: {name: r4}, spec: [{id: 1}, {id: 0}]}

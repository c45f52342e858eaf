# Applying such an item a second time removes it, and leaves its list null.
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
            items:
              properties:
                b: {type: string, x-kubernetes-validations: [{rule: "true"}]}
                id: {default: 0, type: integer}
              type: object
            type: array
            x-kubernetes-list-map-keys: [id]
            x-kubernetes-list-type: map
        type: object
    served: true
    storage: true
---
{apiVersion: hunt.test/v1, kind: Thing, metadata: {name: r12}, spec: [{}]}
---
{apiVersion: hunt.test/v1, kind: Thing, metadata: {name: r12}, spec: [{}]}

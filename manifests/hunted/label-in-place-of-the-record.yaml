# A replace that fails apply's type check loses its managed fields. With a new label, a root rule finds as many keys.
{apiVersion: hunt.test/v1, kind: Thing, metadata: {name: r6}, spec: 13.5}
---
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
          spec: {type: number}
          status:
            items: {properties: {id: {default: 3, type: integer}}, type: object}
            type: array
            x-kubernetes-list-map-keys: [id]
            x-kubernetes-list-type: map
        type: object
        x-kubernetes-validations: [{rule: "self==oldSelf"}]
    served: true
    storage: true
    subresources: {status: {}}
---
{apiVersion: hunt.test/v1, kind: Thing, metadata: {labels: {a: ""}, name: r6}, spec: 13.5, status: ""}

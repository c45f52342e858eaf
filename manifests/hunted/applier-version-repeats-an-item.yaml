# The live object is converted to the last applied version, where its list has one key twice.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: things.hunt.test}
spec:
  group: hunt.test
  names: {kind: Thing, plural: things}
  scope: Namespaced
  versions:
  - {name: v1, schema: {openAPIV3Schema: {x-kubernetes-preserve-unknown-fields: true}}, served: true, storage: true}
  - {name: v2, schema: {openAPIV3Schema: {x-kubernetes-preserve-unknown-fields: true}}, served: true, storage: false}
---
{apiVersion: hunt.test/v2, kind: Thing, metadata: {name: r5}, spec: [{}, {}]}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: things.hunt.test}
spec:
  group: hunt.test
  names: {kind: Thing, plural: things}
  scope: Namespaced
  versions:
  - {name: v1, schema: {openAPIV3Schema: {x-kubernetes-preserve-unknown-fields: true}}, served: true, storage: true}
  - name: v2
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
{apiVersion: hunt.test/v1, kind: Thing, metadata: {name: r5}}

# An empty object that was applied in v1 is filled in v2: each patch's fields are read by its own version's type.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: things.hunt.test}
spec:
  group: hunt.test
  names: {kind: Thing, plural: things}
  scope: Namespaced
  versions:
  - name: v1
    schema: {openAPIV3Schema: {properties: {spec: {x-kubernetes-preserve-unknown-fields: true}}, type: object}}
    served: true
    storage: true
  - name: v2
    schema:
      openAPIV3Schema:
        properties: {spec: {properties: {e: {type: object}}, x-kubernetes-preserve-unknown-fields: true}}
        type: object
    served: true
    storage: false
---
{apiVersion: hunt.test/v1, kind: Thing, metadata: {name: r10}, spec: {e: {}}}
---
{apiVersion: hunt.test/v2, kind: Thing, metadata: {name: r10}, spec: {e: {b: ""}}}

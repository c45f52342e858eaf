# An apply that changes nothing lacks the field that its API version requires and has a default for.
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
          spec: {properties: {e: {default: [], items: {type: string}, type: array}}, required: [e], type: object}
        type: object
    served: true
    storage: false
  - {name: v2, schema: {openAPIV3Schema: {x-kubernetes-preserve-unknown-fields: true}}, served: true, storage: true}
---
{apiVersion: hunt.test/v2, kind: Thing, metadata: {name: r0}, spec: {}}
---
{apiVersion: hunt.test/v1, kind: Thing, metadata: {name: r0}, spec: {}}

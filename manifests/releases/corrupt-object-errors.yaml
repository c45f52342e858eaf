# The stored object is not an embedded resource, although the request's API version declares one.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: things.hunt.test}
spec:
  group: hunt.test
  names: {kind: Thing, plural: things}
  scope: Namespaced
  versions:
  - {name: v2, schema: {openAPIV3Schema: {x-kubernetes-preserve-unknown-fields: true}}, served: true, storage: true}
  - name: v3
    schema:
      openAPIV3Schema:
        properties:
          spec: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
        type: object
    served: true
    storage: false
---
{apiVersion: hunt.test/v2, kind: Thing, metadata: {name: r6}, spec: {apiVersion: true}}
---
{apiVersion: hunt.test/v3, kind: Thing, metadata: {name: r6}}

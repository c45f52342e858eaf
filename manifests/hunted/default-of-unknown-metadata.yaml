# A default for a field that ObjectMeta lacks is never filled in.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: things.hunt.test}
spec:
  group: hunt.test
  names: {kind: Thing, plural: things}
  scope: Namespaced
  versions:
  - {name: v2, schema: {openAPIV3Schema: {x-kubernetes-preserve-unknown-fields: true}}, served: true, storage: false}
  - name: v3
    schema:
      openAPIV3Schema:
        properties:
          spec:
            properties: {metadata: {properties: {c: {default: "", type: string}}, type: object}}
            type: object
            x-kubernetes-embedded-resource: true
        type: object
    served: true
    storage: true
---
{apiVersion: hunt.test/v2, kind: Thing, metadata: {name: r3}, spec: {metadata: {}}}

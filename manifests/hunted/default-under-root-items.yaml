# A default under the root's `items` is accepted, and then the CRD cannot be served.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: things.hunt.test}
spec:
  group: hunt.test
  names: {kind: Thing, plural: things}
  scope: Namespaced
  versions:
  - name: v1
    schema: {openAPIV3Schema: {items: {default: 2, type: integer}, type: object}}
    served: true
    storage: true
---
{apiVersion: hunt.test/v1, kind: Thing, metadata: {name: r0}}

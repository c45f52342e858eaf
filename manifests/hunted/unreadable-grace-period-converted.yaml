# A grace period that is not an integer passes validation, and fails the conversion to the storage version.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: things.hunt.test}
spec:
  group: hunt.test
  names: {kind: Thing, plural: things}
  scope: Namespaced
  versions:
  - {name: v1, schema: {openAPIV3Schema: {type: object}}, served: true, storage: true}
  - {name: v2, schema: {openAPIV3Schema: {type: object}}, served: true, storage: false}
---
{apiVersion: hunt.test/v1, kind: Thing, metadata: {name: r10}}
---
{apiVersion: hunt.test/v2, kind: Thing, metadata: {deletionGracePeriodSeconds: 1.5, name: r10}}

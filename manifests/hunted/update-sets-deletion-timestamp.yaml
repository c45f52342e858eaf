# metadata.deletionTimestamp: FieldValueInvalid: Invalid value: 2019-12-31 23:00:00 +0000 UTC: field is immutable
# Found by `crdmatrix hunt`: seed 2, case 14 (metadata).
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: things.hunt.test}
spec:
  group: hunt.test
  names: {kind: Thing, plural: things}
  scope: Namespaced
  versions: [{name: v1, schema: {openAPIV3Schema: {type: object}}, served: true, storage: true}]
---
apiVersion: hunt.test/v1
kind: Thing
metadata: {name: r26}
---
apiVersion: hunt.test/v1
kind: Thing
metadata: {deletionTimestamp: "2020-01-01T00:00:00+01:00", name: r26}

# metadata.deletionGracePeriodSeconds: FieldValueInvalid: Invalid value: 30: field is immutable
# Found by `crdmatrix hunt`: seed 2, case 2 (metadata).
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: things.hunt.test}
spec:
  group: hunt.test
  names: {kind: Thing, plural: things}
  scope: Cluster
  versions: [{name: v1, schema: {openAPIV3Schema: {type: object}}, served: true, storage: true}]
---
apiVersion: hunt.test/v1
kind: Thing
metadata: {name: r38}
---
apiVersion: hunt.test/v1
kind: Thing
metadata: {deletionGracePeriodSeconds: 30, name: r38}

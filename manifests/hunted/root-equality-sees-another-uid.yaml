# A uid that is rejected still differs from the old, for a rule at the root.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: things.hunt.test}
spec:
  group: hunt.test
  names: {kind: Thing, plural: things}
  scope: Namespaced
  versions:
  - name: v1
    schema: {openAPIV3Schema: {type: object, x-kubernetes-validations: [{rule: "self==oldSelf"}]}}
    served: true
    storage: true
---
{apiVersion: hunt.test/v1, kind: Thing, metadata: {name: r4}}
---
{apiVersion: hunt.test/v1, kind: Thing, metadata: {name: r4, uid: u}}

# A replace that swaps one unknown field for another changes the managed fields, which a root rule compares.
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
        type: object
        x-kubernetes-preserve-unknown-fields: true
        x-kubernetes-validations: [{rule: "self==oldSelf"}]
    served: true
    storage: true
---
{apiVersion: hunt.test/v1, kind: Thing, metadata: {name: r16}, spec: {}}
---
{apiVersion: hunt.test/v1, extra: [], kind: Thing, metadata: {name: r16}}

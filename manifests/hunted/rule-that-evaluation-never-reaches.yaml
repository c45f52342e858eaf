# The only rule is under a number, so no cause says that rules were left unchecked.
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
        properties: {spec: {properties: {a: {type: number, x-kubernetes-validations: [{rule: "true"}]}}, type: number}}
        type: object
    served: true
    storage: true
---
{apiVersion: hunt.test/v1, kind: Thing, metadata: {name: r47}, spec: null}

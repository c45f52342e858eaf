# A replace cannot read managed fields of a removed version and drops them all, which a root rule sees.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: things.hunt.test}
spec:
  group: hunt.test
  names: {kind: Thing, plural: things}
  scope: Namespaced
  versions:
  - name: v1
    schema: {openAPIV3Schema: {properties: {spec: {type: object}}, type: object}}
    served: true
    storage: true
  - name: v2
    schema: {openAPIV3Schema: {properties: {spec: {type: object}}, type: object}}
    served: true
    storage: false
---
{apiVersion: hunt.test/v2, kind: Thing, metadata: {name: r1}, spec: {}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: things.hunt.test}
spec:
  group: hunt.test
  names: {kind: Thing, plural: things}
  scope: Namespaced
  versions:
  - name: v1
    schema: {openAPIV3Schema: {properties: {spec: {type: object}}, type: object}}
    served: true
    storage: true
  - name: v3
    schema:
      openAPIV3Schema:
        properties: {spec: {type: object}}
        type: object
        x-kubernetes-validations: [{rule: "self==oldSelf"}]
    served: true
    storage: false
---
{apiVersion: hunt.test/v3, kind: Thing, metadata: {name: r1}, spec: {}}

# A CRD that is applied with a deletion timestamp stays only while it has a finalizer.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: things.hunt.test, deletionTimestamp: "2020-01-01T00:00:00Z", finalizers: [hunt.test/hold]}
spec:
  group: hunt.test
  names: {kind: Thing, plural: things}
  scope: Namespaced
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
---
{apiVersion: hunt.test/v1, kind: Thing, metadata: {name: before}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: things.hunt.test}
spec:
  group: hunt.test
  names: {kind: Thing, plural: things}
  scope: Namespaced
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
---
{apiVersion: hunt.test/v1, kind: Thing, metadata: {name: after}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: others.hunt.test, deletionTimestamp: "2020-01-01T00:00:00Z"}
spec:
  group: hunt.test
  names: {kind: Other, plural: others}
  scope: Namespaced
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
---
{apiVersion: hunt.test/v1, kind: Other, metadata: {name: never}}

# Apply can create an object that is already being deleted. An update without finalizers then removes it.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: things.hunt.test}
spec:
  group: hunt.test
  names: {kind: Thing, plural: things}
  scope: Namespaced
  versions: [{name: v1, schema: {openAPIV3Schema: {type: object}}, served: true, storage: true}]
---
{apiVersion: hunt.test/v1, kind: Thing, metadata: {name: a, deletionTimestamp: "2020-01-01T00:00:00Z"}}
---
{apiVersion: hunt.test/v1, kind: Thing, metadata: {name: a, annotations: {}}}
---
{apiVersion: hunt.test/v1, kind: Thing, metadata: {name: a, finalizers: [example.com/a]}}
---
{apiVersion: hunt.test/v1, kind: Thing, metadata: {name: b, deletionTimestamp: "2020-01-01T00:00:00Z", deletionGracePeriodSeconds: 30}}
---
{apiVersion: hunt.test/v1, kind: Thing, metadata: {name: b, annotations: {}}}
---
{apiVersion: hunt.test/v1, kind: Thing, metadata: {name: b, finalizers: [example.com/a]}}
---
{apiVersion: hunt.test/v1, kind: Thing, metadata: {name: b, deletionGracePeriodSeconds: 5}}
---
{apiVersion: hunt.test/v1, kind: Thing, metadata: {name: b, deletionTimestamp: "2021-01-01T00:00:00Z", deletionGracePeriodSeconds: 30}}

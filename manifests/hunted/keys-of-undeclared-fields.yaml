# A loop over an object yields a null for each undeclared field, and `format` panics on it.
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
        properties:
          spec:
            type: object
            properties: {a: {type: integer}}
            x-kubernetes-preserve-unknown-fields: true
            x-kubernetes-validations:
            - rule: dyn(self).all(key, key != null)
            - rule: "'%s'.format([dyn(self)]) == '' || true"
    served: true
    storage: true
---
{apiVersion: hunt.test/v1, kind: Thing, metadata: {name: a}, spec: {a: 1, b: 2}}

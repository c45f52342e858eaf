# An error prints a quantity in its canonical form, unless it looked so as written.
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
            x-kubernetes-validations:
            - rule: self.?a.optFlatMap(a, optional.of(quantity('1.5Gi'))).orValue(quantity('1')).isInteger()
            - rule: self.?a.optFlatMap(a, optional.of(quantity('1.234'))).orValue(quantity('1')).isInteger()
            - rule: self.?a.optFlatMap(a, optional.of(quantity('12e-4'))).orValue(quantity('1')).isInteger()
            - rule: self.?a.optFlatMap(a, optional.of(quantity('0.5Ki').add(512))).orValue(quantity('1')).isInteger()
    served: true
    storage: true
---
{apiVersion: hunt.test/v1, kind: Thing, metadata: {name: a}, spec: {a: 1}}

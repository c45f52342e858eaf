# The output of format.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: samples.matrix.example.com
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Sample, plural: samples}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                when: {type: string, format: date-time}
                ratio: {type: number}
              x-kubernetes-validations:
                - rule: "0 < 0"
                  messageExpression: "'%f %.0f %.2f %f'.format([self.ratio, 2.5, -0.001, 1.0 / 0.0])"
                - rule: "1 < 0"
                  messageExpression: "'%b %o %x %X %d%%'.format([-5, 9, 'é', 255, 7u])"
                - rule: "2 < 0"
                  messageExpression: "'%s %s %s'.format([self.when, null, int])"
                - rule: "3 < 0"
                  messageExpression: "'%s'.format([[self.when, self.ratio, b'a', 'b', duration('90s'), {'y': 1, 'x': [true]}]])"
                - rule: "'%d'.format([dyn(self.ratio)]) == ''"
---
apiVersion: matrix.example.com/v1
kind: Sample
metadata:
  name: sample
spec: {when: "2024-03-10T01:30:00.5-08:00", ratio: 1234567.891}

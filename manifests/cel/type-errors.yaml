# Type errors in rules.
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
                text: {type: string, maxLength: 40}
                numbers: {type: array, maxItems: 8, items: {type: integer}}
                inner: {type: object, properties: {a: {type: integer}}}
                raw: {x-kubernetes-preserve-unknown-fields: true}
              x-kubernetes-validations:
                - rule: "self.missing == 1 && other"
                - rule: "self.text == 1"
                - rule: "self.text.size(1) > 0"
                - rule: "self.text.length > 0"
                - rule: "self.numbers.all(n, n)"
                - rule: "self.text.all(c, true)"
                - rule: "[1, 'a'] == []"
                - rule: "{'a': 1, 2: 'b'} == {}"
                - rule: "self.inner == self"
                - rule: "has(self.raw)"
                - rule: "has(self)"
                - rule: "self.numbers.map(1, 2) == []"
                - rule: "self.numbers == null"
                - rule: "list && map"
                - rule: "optional_type && type"
                - rule: "self.text"
                - rule: "Thing{a: 1} == null"
                - rule: "int('a') == 1"
                - rule: "[int].all(t, t == int)"
                - rule: "self.text.find('(') == ''"
                - rule: "9223372036854775808 > 0"
                - rule: "'é' + 1 == 'é'"

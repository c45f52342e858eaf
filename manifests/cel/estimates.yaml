# Each rule is padded to just over the budget, so that the factor shows its estimate in tens.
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
                pad: {type: string, maxLength: 25000000}
                text: {type: string, maxLength: 400}
                words: {type: array, maxItems: 70, items: {type: string, maxLength: 120}}
                outer:
                  type: object
                  properties:
                    inner:
                      type: object
                      properties:
                        labels: {type: object, maxProperties: 10, additionalProperties: {type: string, maxLength: 50}}
                        ports: {type: array, maxItems: 5, items: {type: string, maxLength: 500}}
              x-kubernetes-validations:
                - rule: "self.words.all(w, w.matches('^[a-z]+$')) && 'x'.startsWith(self.pad)"
                - rule: "self.words.join(', ').contains(self.text) && 'x'.startsWith(self.pad)"
                - rule: "self.text.replace('ab', 'cde').split('/', 30).all(p, true) && 'x'.startsWith(self.pad)"
                - rule: "self.words.isSorted() && self.text in self.words && 'x'.startsWith(self.pad)"
                - rule: "['a', 'b'].all(x, self.words.exists(w, w == x)) && 'x'.startsWith(self.pad)"
                - rule: "self.words.exists_one(w, (w + self.text).lowerAscii().endsWith(w)) && 'x'.startsWith(self.pad)"
                - rule: "self.outer.inner.labels.all(k, k.contains(self.outer.inner.labels[k])) && 'x'.startsWith(self.pad)"
                - rule: "self.?text.optMap(t, t.contains(t)).orValue(true) && 'x'.startsWith(self.pad)"
